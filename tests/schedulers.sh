#!/usr/bin/env bash
# Runs a command beside a private one-node Slurm and Grid Engine (whichever are installed). Needs root.
# All of it lives in namespaces of its own: the only network is loopback, for the command too,
# and the kernel ends every daemon and job when this script ends, however that happens.
set -euo pipefail

node=testnode
slots=$(($(getconf _NPROCESSORS_ONLN) > 4 ? $(getconf _NPROCESSORS_ONLN) : 4))

fail() {
  echo "$0: error: $1" >&2
  exit 1
}

# await WHAT COMMAND...: repeats the command until it succeeds.
await() {
  local deadline=$((SECONDS + 60))
  until "${@:2}" &>"$state/await.log"; do
    ((SECONDS < deadline)) || fail "$1 did not start."
    sleep 0.5
  done
}

isolate() {
  mount -t tmpfs -o mode=755 tmpfs "$state"
  hostname $node
  echo "127.0.0.1 $node localhost" >"$state/hosts"
  mount --bind "$state/hosts" /etc/hosts
  ip link set lo up
  ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, getaddrinfo finds no IPv4 network
}

start_slurm() {
  mkdir "$state"/{slurmctld,slurmd}
  mungekey --create --keyfile "$state/munge.key"
  munged --force --key-file "$state/munge.key" --socket "$state/munge.socket" --pid-file "$state/munge.pid" \
    --log-file "$state/munge.log" --seed-file "$state/munge.seed"
  export SLURM_CONF=$state/slurm.conf
  cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$node(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$state/slurmctld
SlurmdSpoolDir=$state/slurmd
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
NodeName=$node NodeAddr=127.0.0.1 CPUs=$slots RealMemory=65536
PartitionName=all Nodes=$node Default=YES State=UP
CONF
  slurmctld
  slurmd
}

slurm_is_ready() {
  [[ $(sinfo --noheader --format %T) == idle ]]
}

# with_settings NAME=VALUE...: replaces those lines of the Grid Engine configuration on standard input.
with_settings() {
  local setting edits=()
  for setting; do edits+=(-e "s|^${setting%%=*} .*|${setting%%=*} ${setting#*=}|"); done
  sed "${edits[@]}"
}

start_gridengine() {
  local share=/usr/share/gridengine tools=/usr/lib/gridengine
  export SGE_ROOT=$state/sge SGE_CELL=default SGE_QMASTER_PORT=6444 SGE_EXECD_PORT=6445
  mkdir -p "$SGE_ROOT"/{default/common,spooldb,qmaster/job_scripts,execd}
  ln -s /var/lib/gridengine/{bin,lib,util,utilbin} "$SGE_ROOT"
  echo $node >"$SGE_ROOT/default/common/act_qmaster"
  with_settings admin_user=none spooling_params="$SGE_ROOT/spooldb" qmaster_spool_dir="$SGE_ROOT/qmaster" \
    <$share/default-bootstrap >"$SGE_ROOT/default/common/bootstrap"
  with_settings execd_spool_dir="$SGE_ROOT/execd" mailer=/bin/true login_shells=none min_uid=0 min_gid=0 \
    load_report_time=00:00:01 <$share/default-configuration >"$state/global"
  $tools/spoolinit berkeleydb libspoolb "$SGE_ROOT/spooldb" init
  $tools/spooldefaults configuration "$state/global"
  $tools/spooldefaults complexes $share/util/resources/centry
  $tools/spooldefaults usersets $share/util/resources/usersets
  $tools/spooldefaults managers root
  sge_qmaster
  await "Grid Engine's master" qconf -ssconf

  qconf -as $node 2>&1
  qconf -ssconf | with_settings schedule_interval=0:0:1 flush_submit_sec=1 flush_finish_sec=1 \
    job_load_adjustments=NONE >"$state/scheduler"
  qconf -Msconf "$state/scheduler" 2>&1
  qconf -Ap $share/util/resources/pe/smp 2>&1
  qconf -sq | with_settings qname=all.q hostlist=$node slots=$slots pe_list=smp load_thresholds=NONE >"$state/queue"
  qconf -Aq "$state/queue" 2>&1
  sge_execd
}

gridengine_is_ready() {
  qconf -se $node | grep mem_free # the node has reported its load
}

show_logs() {
  tail -n 15 "$state"/*.log "$state"/sge/{qmaster,execd/$node}/messages >&2 2>/dev/null || true
}

run_inside() {
  local scheduler schedulers=()
  if command -v slurmctld >/dev/null; then schedulers+=(slurm); fi
  if command -v sge_qmaster >/dev/null; then schedulers+=(gridengine); fi
  ((${#schedulers[@]})) || fail "neither Slurm nor Grid Engine is installed. See docs/clusters.md."
  isolate
  trap show_logs EXIT
  for scheduler in "${schedulers[@]}"; do "start_$scheduler" </dev/null >"$state/start-$scheduler.log"; done
  for scheduler in "${schedulers[@]}"; do await "$scheduler" "${scheduler}_is_ready"; done
  trap - EXIT
  # Not exec: as the namespace's first process, this shell has to reap the daemons' orphans.
  PROSODIC_SCHEDULERS=${schedulers[*]} "$@" || exit
}

export PATH=$PATH:/usr/sbin:/sbin
if [[ ${1-} == --inside && $$ == 1 ]]; then
  state=$2
  run_inside "${@:3}"
  exit
fi

(($#)) || fail "no command. Usage: $0 COMMAND..."
[[ $EUID == 0 ]] || fail "the schedulers' daemons need root."
state=$(mktemp -d /tmp/schedulers.XXXXXX)
trap 'rmdir "$state"' EXIT
# In the background, so that a signal ends this shell at once; its death then ends the namespace.
env --default-signal=INT,QUIT setpriv --pdeathsig KILL unshare --net --uts --pid --mount-proc --fork --kill-child \
  "$BASH" "$0" --inside "$state" "$@" <&0 &
wait $!
