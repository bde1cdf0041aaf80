# Each job goes to Slurm with the memory and time that its rule states. See docs/clusters.md.
executor: slurm
jobs: 200  # in the queue at once
cores: 1  # of a group, whose jobs then run one after another
retries: 2  # each with twice the memory and time
show-failed-logs: true
latency-wait: 60  # seconds for a file to show on the shared disk
slurm-init-seconds-before-status-checks: 10

# Small jobs go in batches. Those of the last tables and figures form one group by themselves.
group-components:
  find_band: 8
  time_solver: 8
  evaluate: 8
  answer: 8
  measure: 20
  judge: 4
  finish: 8

# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition

# A cluster without an accounting database needs this.
# slurm-status-command: squeue
