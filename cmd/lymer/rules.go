package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func newRulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "Check, list, explain and download Sigma rules",
		Args:  cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usageError{fmt.Errorf("unknown command %q: use check, list, explain or update", args[0])}
			}
			return cmd.Help()
		},
	}
	cmd.AddCommand(newRulesCheckCommand(), newRulesListCommand(), newRulesExplainCommand(), newRulesUpdateCommand())
	return cmd
}
