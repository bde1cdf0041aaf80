# A campaign of hammer tests on a small tank. docs/configuration.md lists every key.
# In a clone, make its files first: uv run python workflow_scripts/monitor/make_example.py
kind: monitor
structure: structures/small_tank.yaml
records: ../results/monitor_example/records.csv
band: [50, 240]
mapping:
  columns:
    ai0: {point: H, sign: -1, unit: N, scale: 100}  # 10 mV/N, and it hits inward
    ai1: A
    ai2: B
    ai3: C
