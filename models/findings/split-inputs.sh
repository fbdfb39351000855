#!/bin/sh
# Makes the inputs on which the Split-HMM shows its effects. Usage: split-inputs.sh PATH/TO/hunch [FOLDER]
set -eu

hunch=$1
out=${2:-.}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# ramp NAME CUED ROW:TENTHS...: behaviour is linear between the points, and halves are rounded toward the middle.
# Below CUED tenths, the cue is -1.
ramp() {
  name=$1 cued=$2
  shift 2
  echo "$@" | awk -F '[: ]' -v cued="$cued" '{
    print "subject,trial,behaviour,cue"
    for (i = 1; i + 2 < NF; i += 2) for (t = $i + (i > 1); t <= $(i + 2); t++) {
      x = $(i + 1) + ($(i + 3) - $(i + 1)) * (t - $i) / ($(i + 2) - $i)
      tenths = x < 5 ? int(x + 0.5) : 10 - int(10.5 - x)
      printf "1,%d,%g,%d\n", t, tenths / 10, (tenths < cued ? -1 : 0)
    }
  }' >"$out/split-$name.csv"
}

ramp dip 0 1:5 12:1 44:1 56:3 96:3
ramp dip-cued 3 1:5 12:1 44:1 56:3 96:3
ramp dip-full 0 1:5 12:1 44:1 56:5 96:5
ramp rise 0 1:5 12:9 44:9 56:7 96:7
ramp swings 0 1:5 4:8 14:8 22:1 34:1 42:8 54:8 62:1 74:1 80:4 96:4

cat >"$work/others.hunch" <<'END'
input behaviour : grid(0, 1, 11)

model agents {
  input agent : {bad: 0.25, good: 0.75}
  observe behaviour ~ gaussian(agent, 0.1)
}

model drift {
  state intent : grid(0, 1, 5) start point(0.5) step walk(prev(intent), 0.05)
  observe behaviour ~ gaussian(intent, 0.1)
}
END
awk 'BEGIN {
  print "subject,cue,agent"
  for (s = 1; s <= 40; s++) for (t = 0; t < 96; t++) print s ",0," (s % 2 ? "bad" : "good")
}' >"$work/agents.csv"
cut -d, -f1,2 "$work/agents.csv" >"$work/drift.csv"
for name in agents drift; do
  "$hunch" simulate "$work/others.hunch:$name" --data "$work/$name.csv" >"$out/split-$name.csv"
done
