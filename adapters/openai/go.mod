module github.com/skillcue/skillcue/adapters/openai

go 1.26.0

require (
	github.com/openai/openai-go/v3 v3.111.0
	github.com/skillcue/skillcue v0.0.0-20261229060846-02139ebcd978
	github.com/tidwall/gjson v1.20.6
	github.com/tidwall/sjson v1.2.5
)
