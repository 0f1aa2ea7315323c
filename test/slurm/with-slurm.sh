#!/usr/bin/env bash
# Runs a command beside a one-node Slurm, which it starts and stops:
#   test/slurm/with-slurm.sh COMMAND...
# Needs root, and Debian's slurm-wlm, munge and iproute2. The daemons are in a network namespace
# that has only loopback, and keep their files in a temporary folder.
set -euo pipefail
if [ -z "${GYRUS_SLURM_INSIDE:-}" ]; then
  GYRUS_SLURM_INSIDE=1 exec unshare --net "$0" "$@"
fi
ip link set lo up
# Slurm resolves names with AI_ADDRCONFIG, which finds nothing while 127.0.0.1 is the only address.
ip address add 127.0.0.2/8 dev lo

state=$(mktemp -d)
chmod 755 "$state"
daemons=()
stop() {
  timeout 10 scancel --me 2>/dev/null || true
  kill "${daemons[@]}" 2>/dev/null || true
  wait
  rm -rf "$state"
}
trap stop EXIT

export SLURM_CONF=$state/slurm.conf
node=$(hostname -s)
cat >"$SLURM_CONF" <<CONF
ClusterName=gyrus
SlurmctldHost=$node(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/state
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
MessageTimeout=60
ReturnToService=2
NodeName=$node NodeAddr=127.0.0.1 CPUs=2 RealMemory=16384
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
CONF
mkdir "$state/state" "$state/spool"

mungekey --create --keyfile="$state/munge.key"
munged --foreground --key-file="$state/munge.key" --socket="$state/munge.socket" \
  --pid-file="$state/munged.pid" --seed-file="$state/munged.seed" 2>"$state/munged.log" &
daemons+=($!)
for _ in $(seq 60); do [ -S "$state/munge.socket" ] && break || sleep 0.5; done
slurmctld -D 2>/dev/null &
daemons+=($!)
slurmd -D 2>/dev/null &
daemons+=($!)

for _ in $(seq 60); do
  if [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ]; then
    "$@"
    exit
  fi
  sleep 1
done
echo "Slurm did not start." >&2
tail -n 20 "$state"/*.log >&2
exit 1
