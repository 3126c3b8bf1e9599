package directives

import (
	"slices"
	"strings"
)

// Template returns the starter DIRECTIVES.md: in Turkish for "tr", and in
// English for any other language. Untouched, it parses to a blank document.
func Template(language string) string {
	if strings.EqualFold(language, "tr") {
		return turkishTemplate
	}
	return englishTemplate
}

func isTemplate(text string) bool {
	fields := strings.Fields(text)
	return slices.Equal(fields, strings.Fields(englishTemplate)) || slices.Equal(fields, strings.Fields(turkishTemplate))
}

// All the guidance is in comments, so whatever an author leaves in place never
// reaches a worker.
const englishTemplate = `# Directives

## Goal

<!-- What should be true after this sprint? Write only this, and a model plans the tasks. -->

## Task 1:

<!-- Put a title after the colon, then describe the work below. Every label is optional:
- Files: src/login.go, src/login_test.go
- Scope: src/
- Model: sonnet
- Effort: normal
- Dependencies: Task 2
- Test: a wrong password is refused
-->

## Quality Rules

<!-- Every worker gets what you write outside the tasks. -->
`

const turkishTemplate = `# Direktifler

## Hedef

<!-- Bu sprint bitince ne değişmiş olmalı? Yalnızca bunu yazarsanız görevleri bir model planlar. -->

## Görev 1:

<!-- İki noktadan sonra bir başlık yazın, altında işi anlatın. Etiketlerin hepsi isteğe bağlıdır:
- Dosya: src/login.go, src/login_test.go
- Kapsam: src/
- Model: sonnet
- Efor: normal
- Bağımlılıklar: Görev 2
- Kanıt: yanlış parola reddedilir
-->

## Kalite Kuralları

<!-- Görevlerin dışına yazdıklarınız her işçiye iletilir. -->
`
