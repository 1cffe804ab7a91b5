# shellcheck shell=bash
# Sourced first by a test that needs Slurm: restarts the test in private namespaces, or skips it.
# Nothing there can reach another machine, and every process ends with the test.
PATH=$PATH:/usr/sbin:/sbin
if [[ -z ${IN_SLURM_NAMESPACES:-} ]]; then
    private=(unshare --net --uts --pid --mount-proc --fork --kill-child)
    for tool in slurmctld slurmd sbatch munged ip; do
        command -v "$tool" >/dev/null || { echo "skipped: $tool is missing" && exit 77; }
    done
    { ((EUID == 0)) && "${private[@]}" true; } || { echo "skipped: this takes root and namespaces" && exit 77; }
    IN_SLURM_NAMESPACES=1 exec "${private[@]}" bash "$0" "$@"
fi

# start_slurm FOLDER: one node, which claims enough cores to run every task at once.
start_slurm() {
    unset "${!SLURM_@}" "${!SBATCH_@}"
    export SLURM_CONF=$1/slurm.conf
    hostname localhost
    ip link set lo up
    ip addr add 127.0.0.2/8 dev lo # without a second address, getaddrinfo finds no IPv4
    mkdir -p "$1/state" "$1/spool"
    (umask 077 && head -c 128 /dev/urandom >"$1/munge.key")
    cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$1/munge.socket
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
StateSaveLocation=$1/state
SlurmdSpoolDir=$1/spool
SlurmctldPidFile=$1/slurmctld.pid
SlurmdPidFile=$1/slurmd.pid
SlurmctldLogFile=$1/slurmctld.log
SlurmdLogFile=$1/slurmd.log
NodeName=localhost CPUs=64
PartitionName=all Nodes=localhost Default=YES
END
    munged --force --socket="$1/munge.socket" --key-file="$1/munge.key" --pid-file="$1/munge.pid" \
        --seed-file="$1/munge.seed" --log-file="$1/munge.log" 2>/dev/null
    slurmctld
    slurmd
}
