package cli

func conflictsCommands() []command { return nil }
