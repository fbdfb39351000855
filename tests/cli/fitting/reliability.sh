#!/bin/sh
# How often default fits come within 0.01 of the best that 500 starts find, from another seed.
# It compares loglik, so it is for models without priors.
# Usage: reliability.sh PATH/TO/hunch MODEL... --data FILE... [OPTION...]
set -eu

hunch=$1
shift
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# A fit that fails stops the script.
"$hunch" fit "$@" --starts 500 --seed 500 -o "$work/thorough.tsv"
"$hunch" fit "$@" -o "$work/default.tsv"
awk -F '\t' '
  FNR == 1 { for (i = 1; i <= NF; i++) if ($i == "loglik") loglik = i; next }
  NR == FNR { best[$1, $2] = $loglik; next }
  !fits[$1]++ { models[++count] = $1 }
  { gap = best[$1, $2] - $loglik; if (gap <= 0.01) near[$1]++; if (gap > worst[$1]) worst[$1] = gap }
  END {
    for (i = 1; i <= count; i++) {
      printf "%s: %d of %d within 0.01; largest gap %.3g\n", models[i], near[models[i]], fits[models[i]], worst[models[i]]
    }
  }' "$work/thorough.tsv" "$work/default.tsv"
