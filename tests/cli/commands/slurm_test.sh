#!/bin/bash
# Runs runtime/jobs/hunch.sbatch under a real Slurm, kills and requeues a task, and merges the parts.
# Opt in with HUNCH_TEST_SLURM=1 ./dev test, as root, with Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
# The cluster has its own files, its own processes and a network of nothing but loopback, so it meets no other Slurm.
set -euo pipefail

[[ ${1:-} == --inside ]] || exec unshare --net --uts --pid --fork --kill-child --mount-proc bash "$0" --inside "$@"

export HUNCH=$(realpath "$2")
source=$(realpath "$(dirname "$0")/../../..")
work=$(mktemp -d)

finish() {
  local status=$?
  set +e
  ((status == 0)) || tail -n 20 "$work"/*.log "$work"/*.out
  { jobs -p | xargs -r kill -KILL && wait; } 2>/dev/null
  rm -rf "$work"
}
trap finish EXIT
cd "$work"
unset "${!SLURM_@}" "${!SBATCH_@}"
export SLURM_CONF=$work/slurm.conf

await() {
  local deadline=$((SECONDS + 120))
  until eval "$1"; do
    ((SECONDS < deadline)) || { echo "gave up waiting for: $1"; exit 1; }
    sleep 0.1
  done
}

hostname localhost
ip link set lo up
# Slurm resolves no IPv4 address on a host that has none but 127.0.0.1.
ip address add 127.0.0.2/8 dev lo
mkdir state spool
cat >slurm.conf <<END
ClusterName=hunch
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.socket,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
MailProg=/bin/true
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES State=UP
END
mungekey --keyfile=munge.key
munged --foreground --force --key-file="$work/munge.key" --socket="$work/munge.socket" --pid-file="$work/munge.pid" \
  --seed-file="$work/munge.seed" >munge.log 2>&1 &
await '[[ -S munge.socket ]]'
slurmctld -D >slurmctld.log 2>&1 &
slurmd -D >slurmd.log 2>&1 &
await '[[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]'

"$HUNCH" simulate "$source/models/tracking.hunch:change_point" --subjects 150 --rows 1000 -o trials.csv
fit=(fit "$source/models/tracking.hunch:change_point" --data trials.csv --starts 32)
"$HUNCH" "${fit[@]}" -o whole.csv

job=$(sbatch --parsable --array=1-3 --output=task-%a.out "$source/runtime/jobs/hunch.sbatch" parts "${fit[@]}")
await '(($(stat -c %s parts/part-2.csv.partial 2>/dev/null || echo 0) > 1000))'
scontrol requeuehold "${job}_2"
await '[[ $(squeue --noheader --format=%T) == PENDING ]]'
if "$HUNCH" merge parts/*.csv 2>early.log; then exit 1; fi
grep 'missing: shard 2/3' early.log

scontrol release "${job}_2"
await '[[ ! $(squeue --noheader) ]]'
grep 'resuming from' task-2.out
"$HUNCH" merge parts/*.csv -o merged.csv
cmp merged.csv whole.csv
echo "the merged shards are the unsharded output"
