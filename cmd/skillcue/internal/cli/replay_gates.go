package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/config"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/replay"
	"github.com/spf13/cobra"
)

type gateFlags struct {
	minPrecision, minRecall float64
	maxTokenGrowth          string
	allowUnmeasured         bool
}

func (f *gateFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Float64Var(&f.minPrecision, "min-precision", 0, "fail if a skill's precision is below `SCORE`, from 0 to 1")
	flags.Float64Var(&f.minRecall, "min-recall", 0, "fail if a skill's recall is below `SCORE`, from 0 to 1")
	flags.BoolVar(&f.allowUnmeasured, "allow-unmeasured", false, "let a gate pass although a part cannot be measured")
	flags.StringVar(&f.maxTokenGrowth, "max-token-growth", "",
		"fail if the tokens a conversation grow by more than `PERCENT` in a comparison")
}

// gates lays the flags over the settings.
func (f *gateFlags) gates(cmd *cobra.Command, file config.Replay, isComparing bool) (least replay.Minimums, err error) {
	least.Precision = orSetting(cmd, "min-precision", &f.minPrecision, file.MinPrecision)
	least.Recall = orSetting(cmd, "min-recall", &f.minRecall, file.MinRecall)
	least.AllowUnmeasured = orSetting(cmd, "allow-unmeasured", f.allowUnmeasured, file.AllowUnmeasured)
	for i, score := range []*float64{least.Precision, least.Recall} {
		if score != nil && !(*score >= 0 && *score <= 1) {
			name := []string{"precision", "recall"}[i]
			return least, fmt.Errorf("--min-%s takes a score from 0 to 1, such as 0.9, not %g", name, *score)
		}
	}
	least.MaxTokenGrowth, err = cmp.Or(config.Percent(f.maxTokenGrowth), file.MaxTokenGrowth).Value()
	switch {
	case err != nil || isComparing || least.MaxTokenGrowth == nil:
	case cmd.Flags().Changed("max-token-growth"):
		err = errors.New("--max-token-growth needs a comparison, by --base or --against")
	default:
		least.MaxTokenGrowth = nil
		ui.New(cmd.ErrOrStderr()).Line(ui.Warn, "max-token-growth is not judged without --base or --against.")
	}
	return least, err
}
