module github.com/skillcue/skillcue/adapters/openai

go 1.26.0

require (
	github.com/openai/openai-go/v3 v3.111.0
	github.com/skillcue/skillcue v0.0.0-20261231073207-14fc93fee1a8
	github.com/tidwall/gjson v1.20.6
	github.com/tidwall/sjson v1.2.5
)

require (
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/coder/websocket v1.8.15 // indirect
	github.com/dlclark/regexp2/v2 v2.13.3 // indirect
	github.com/flosch/pongo2/v6 v6.0.0 // indirect
	github.com/gobwas/glob v1.1.0 // indirect
	github.com/pelletier/go-toml/v2 v2.4.3 // indirect
	github.com/rivo/uniseg v0.4.7 // indirect
	github.com/tidwall/match v1.1.1 // indirect
	github.com/tidwall/pretty v1.3.0 // indirect
	golang.org/x/text v0.45.0 // indirect
	gopkg.in/yaml.v3 v3.0.1 // indirect
	mvdan.cc/sh/v3 v3.15.0 // indirect
)
