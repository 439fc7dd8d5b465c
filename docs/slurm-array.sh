#!/usr/bin/env bash
# Runs one shard of a count or an optimisation as a task of a Slurm job array.
#
#   rm -f results/*.json &&
#       sbatch --wait --array=1-64 slurm-array.sh 64 results queens.q -D n=21 &&
#       qsolve merge results/*.json
#
# The arguments are the number of shards, a folder that every node sees, and qsolve's own.
# A task that is preempted or runs out of time is queued again, and resumes from its checkpoint.
# It gives up if a whole turn saved nothing new, or after $QSOLVE_MOST_RESTARTS (200) restarts.
#
#SBATCH --job-name=qsolve
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@60
set -euo pipefail

if (($# < 3)) || [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
    echo "usage: sbatch --array=1-SHARDS slurm-array.sh SHARDS FOLDER FILE [ARGUMENT]..." >&2
    exit 2
fi
shard=$SLURM_ARRAY_TASK_ID/$1
stem=$2/$SLURM_ARRAY_TASK_ID
mkdir -p "$2"
shift 2

# `merge` refuses a set with an empty file, so no result of an earlier job can pass for this one's,
# however this task ends. A finished shard's checkpoint holds its result, so nothing is lost.
: >"$stem.json"

# Several tasks share a node, so qsolve's default of half the node's memory is too much.
cpus=${SLURM_CPUS_PER_TASK:-1}
if ((${SLURM_MEM_PER_NODE:-0} > 0)); then
    megabytes=$SLURM_MEM_PER_NODE
elif ((${SLURM_MEM_PER_CPU:-0} > 0)); then
    megabytes=$((SLURM_MEM_PER_CPU * cpus))
else
    node_bytes=$(($(getconf _PHYS_PAGES) * $(getconf PAGESIZE)))
    megabytes=$((node_bytes * cpus / $(getconf _NPROCESSORS_ONLN) >> 20))
fi

saved() { cksum "$stem.checkpoint" 2>/dev/null || true; }
before=$(saved)

# The caller's own flags come after these two, and so replace them.
"${QSOLVE:-qsolve}" -j "$cpus" --memory-limit "$((megabytes * 512))K" "$@" --shard "$shard" \
    --checkpoint "$stem.checkpoint" >"$stem.part" &
solver=$!

# SIGTERM makes qsolve save and stop. Slurm queues a preempted task again by itself, but not one
# whose time is nearly up, which it warns with SIGUSR1.
out_of_time=false
trap 'kill -TERM "$solver" 2>/dev/null || true' TERM
trap 'out_of_time=true; kill -TERM "$solver" 2>/dev/null || true' USR1

# A signal ends `wait` early, so ask for the status only when qsolve has gone.
while kill -0 "$solver" 2>/dev/null; do wait "$solver" || true; done
status=0
wait "$solver" || status=$?

if ((status == 0)); then
    mv "$stem.part" "$stem.json"
elif ! $out_of_time || ((status < 128)); then
    echo "shard $shard failed with status $status" >&2
elif [[ $(saved) == "$before" ]]; then
    echo "shard $shard made no progress, so it is not queued again; give it more time" >&2
elif ((${SLURM_RESTART_COUNT:-0} >= ${QSOLVE_MOST_RESTARTS:-200})); then
    echo "shard $shard has restarted too often, so it is not queued again" >&2
else
    scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
fi
exit "$status"
