#!/bin/bash
# Runs one shard of a hunch job for each task of a Slurm job array.
#
#   sbatch --array=1-20 hunch.sbatch parts fit model.hunch --data trials.csv
#   hunch merge parts/*.csv -o fits.csv
#
# The first argument is the folder for the parts, and the rest is a run, fit or recover command with no -o.
# To redo some tasks, say how many there were in all:
#
#   sbatch --array=3,5 hunch.sbatch parts fit model.hunch --data trials.csv --shard slurm/20
#
# Set HUNCH if the program is not on the path, or to use a stand-alone fitter.
#
#SBATCH --job-name=hunch
#SBATCH --ntasks=1
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

if (($# < 2)) || [[ ! ${SLURM_ARRAY_TASK_ID:-} ]]; then
  echo "usage: sbatch --array=1-N hunch.sbatch FOLDER run|fit|recover ARGUMENT..." >&2
  exit 2
fi
folder=$1
shift
mkdir -p -- "$folder"

shard='' previous=''
for word in "$@"; do
  if [[ $previous == --shard || $word == --shard=* ]]; then shard=${word#--shard=}; fi
  previous=$word
done
[[ $shard ]] || set -- "$@" --shard slurm
part=$SLURM_ARRAY_TASK_ID
if [[ $shard =~ ^([0-9]+)/ ]]; then part=${BASH_REMATCH[1]}; fi

# A task that was requeued goes on from its finished fits.
[[ $1 == run ]] || set -- "$@" --resume
exec "${HUNCH:-hunch}" "$@" --threads "${SLURM_CPUS_PER_TASK:-1}" -o "$folder/part-$part.csv"
