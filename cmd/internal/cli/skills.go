package cli

func skillsCommands() []command { return nil }
