# shellcheck shell=bash disable=SC2034
# Where jobs run, unless run.sh is given --cmd. See docs/clusters.md.
cmd=utils/run.pl

# cmd="utils/run.pl --max-jobs-run 4"  # leave some of this machine free
# cmd="utils/queue.pl --mem 4G"        # Grid Engine; site settings go in conf/queue.conf
# cmd="utils/slurm.pl --mem 4G"        # Slurm; site settings go in conf/slurm.conf
