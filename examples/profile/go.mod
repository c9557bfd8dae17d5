module github.com/skillcue/skillcue/examples/profile

go 1.26.0

require github.com/skillcue/skillcue v0.0.0

require (
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/dlclark/regexp2/v2 v2.13.3 // indirect
	github.com/flosch/pongo2/v6 v6.0.0 // indirect
	github.com/gobwas/glob v1.1.0 // indirect
	github.com/pelletier/go-toml/v2 v2.4.3 // indirect
	github.com/rivo/uniseg v0.4.7 // indirect
	golang.org/x/text v0.45.0 // indirect
	gopkg.in/yaml.v3 v3.0.1 // indirect
)

replace github.com/skillcue/skillcue v0.0.0 => ../..
