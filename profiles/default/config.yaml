# Snakemake loads this file by itself, with any profile. It lets the same command resume a killed run.
rerun-incomplete: true
# Snakemake's lock would outlive a kill. The workflow takes its own, which ends with its process.
nolock: true
# Without `code`, which goes by a script's date: each rule has a hash of its sources as a parameter.
rerun-triggers: [mtime, params, input, software-env]
