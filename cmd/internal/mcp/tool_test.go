package mcp

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestManualListsEveryToolAndResource(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/mcp.md")
	require.NoError(t, err)
	listed := regexp.MustCompile(`deckent(_|://)\w+`).FindAllString(string(manual), -1)
	slices.Sort(listed)

	var served []string
	for _, tool := range new(server).tools() {
		served = append(served, tool.fullName())
	}
	for _, resource := range resources() {
		served = append(served, scheme+resource.name)
	}
	require.ElementsMatch(t, served, slices.Compact(listed))
}
