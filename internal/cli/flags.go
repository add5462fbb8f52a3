package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/rules"
	"terraform-provider-andyx/internal/tfstate"
)

const (
	connectionHelp = `It only reads, so the readonly role is enough. It takes the provider's
environment variables: ANDYX_ENDPOINT, ANDYX_USERNAME and ANDYX_PASSWORD, and
those for TLS, timeouts and retries.`

	exitHelp = `Exit status:
  0  No finding fails.
  2  A finding fails. The whole result is still printed.
  1  The input or the node could not be read. Nothing is printed.`
)

func headerFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "header", Usage: "send the header `'Name: value'` with every request"}
}

func policyFlag() cli.Flag {
	return &cli.StringFlag{Name: "policy", Usage: "read the policy from `FILE`", Sources: cli.EnvVars(policy.Env), TakesFile: true, OnlyOnce: true}
}

func formatFlag(formats ...string) cli.Flag {
	return choiceFlag("format", "print the result as `FORMAT`", formats...)
}

// choiceFlag defaults to the first choice.
func choiceFlag(name, usage string, choices ...string) cli.Flag {
	return &cli.StringFlag{
		Name: name, Value: choices[0], Usage: usage + ": " + strings.Join(choices, ", "),
		Validator: func(choice string) error {
			if !slices.Contains(choices, strings.ToLower(choice)) {
				return fmt.Errorf("use one of %s", strings.Join(choices, ", "))
			}
			return nil
		},
	}
}

// findingFlags is the flags of the commands that print findings.
func findingFlags(failOn finding.Severity) []cli.Flag {
	return []cli.Flag{
		formatFlag("text", "markdown", "json"), policyFlag(), headerFlag(),
		choiceFlag("other-nodes", "take this `ACTION` on resources that belong to another node", string(tfstate.FailOthers), string(tfstate.SkipOthers), string(tfstate.IncludeOthers)),
		&cli.BoolFlag{Name: "verbose", Usage: "print accepted findings in full, and shorten no list"},
		&cli.StringSliceFlag{
			Name: "fail-on", Usage: "fail on the comma-separated `LIST`: a severity replaces the default, a rule adds to it, and none only reports",
			DefaultText: "the policy's fail_on, or else " + failOn.String(),
		},
	}
}

func otherNodes(cmd *cli.Command) tfstate.OtherNodes {
	if !cmd.IsSet("other-nodes") && cmd.Bool("allow-missing") {
		return tfstate.IncludeOthers
	}
	return tfstate.OtherNodes(strings.ToLower(cmd.String("other-nodes")))
}

// loadPolicy gives an empty policy if none is named. A --policy "$UNSET" does not switch the environment's off.
func loadPolicy(cmd *cli.Command, failOn finding.Severity) (*policy.Policy, error) {
	if name := cmp.Or(cmd.String("policy"), os.Getenv(policy.Env)); name != "" {
		return policy.Load(name, rules.All(), failOn)
	}
	return &policy.Policy{FailOn: policy.FailOn{Severity: failOn}}, nil
}

// findingOptions reads the policy with --fail-on laid over it, and the names of the input files.
func findingOptions(cmd *cli.Command, failOn finding.Severity) (*policy.Policy, []string, error) {
	inputs := cmd.Args().Slice()
	if len(inputs) == 0 {
		inputs = []string{"-"}
		if isTerminal(cmd.Reader) {
			return nil, nil, usageError(cmd, errors.New("there is no input; name a file, or pipe one to standard input"))
		}
	}
	for i, name := range inputs {
		if slices.Contains(inputs[:i], name) {
			return nil, nil, usageError(cmd, fmt.Errorf("%q is given twice; name each input once", name))
		}
	}
	var seen []os.FileInfo
	inputs = slices.DeleteFunc(inputs, func(name string) bool { // another spelling of a path
		file, err := os.Stat(name)
		again := err == nil && slices.ContainsFunc(seen, func(earlier os.FileInfo) bool { return os.SameFile(earlier, file) })
		seen = append(seen, file)
		return again
	})
	loaded, err := loadPolicy(cmd, failOn)
	if err == nil && cmd.IsSet("fail-on") {
		byDefault := policy.FailOn{Severity: cmp.Or(loaded.FailOn.Severity, failOn), Rules: loaded.FailOn.Rules}
		loaded.FailOn, err = policy.ParseFailOn(strings.Split(strings.Join(cmd.StringSlice("fail-on"), ","), ","), rules.All(), byDefault)
		if err != nil {
			err = usageError(cmd, fmt.Errorf("in --fail-on, %w", err))
		}
	}
	return loaded, inputs, err
}

// scopeArgument reads a command's optional id. Without one, the scope is the node.
func scopeArgument(cmd *cli.Command, deepest andyx.Kind) (scope andyx.Path, err error) {
	if cmd.NArg() > 1 {
		err = fmt.Errorf("%s takes one id and got %q; quote an id that contains spaces", cmd.Name, cmd.Args().Slice())
	} else if cmd.NArg() == 1 {
		scope, err = andyx.ParsePathWithin(andyx.Tenant, deepest, cmd.Args().First())
	}
	if err != nil {
		return scope, usageError(cmd, err)
	}
	return scope, nil
}
