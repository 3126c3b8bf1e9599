package config

// Language returns the setting "language" for the working tree home, or for no
// project if home is "". It answers even where [Load] fails, so that the
// problems can be reported in that language.
func Language(home string) string {
	c, _ := merge(append(fileLayers(home), environmentLayers()...))
	return c.Language
}
