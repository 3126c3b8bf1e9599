package cli

func memoryCommands() []command { return nil }
