name: my study  # with a space, and below a method named like a number
structure: tank.yaml
published: true
fills: [0.5, 1]
band: {lines: 60}
spot_check: {scenarios: 1, lines: 2}
ranking: {methods: [std, cart], fractions: [0.25], folds: 2}
search: {pool: 15, population: 6, generations: 3}
search_grid: {population: [4], tournament: [2, 3], crossover: [uniform], crossover_rate: [1], mutation: [swap], mutation_rate: [0.1]}
network: {layers: 1, neurons: 32, max_epochs: 40, learning_rate: 0.01}
methods:
  method1: {selection: cart, voting: []}
  method2: {selection: ranking, voting: []}
  method3: {selection: search}
  "007": {fills: [1], attributes: [level]}
robust: {records: 4, conditions: [nominal]}
robustness: {fills: [0.7], healthy: 2, damaged: 1}
evaluation: {snr_db: [20, -20], repeats: 3}
