CREATE TABLE tides (harbour text, at timestamptz, metres numeric);
