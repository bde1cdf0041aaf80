# The default study: the paper's 1280 scenarios and four fills, with the meshes, folds,
# generations, epochs and repeats sized for a first run. docs/configuration.md lists every key.
kind: tank
structure: structures/laboratory_tank.yaml  # a relative path starts beside this file
seed: 42
fills: [0.25, 0.5, 0.75, 1]
losses: [0.3, 0.6]
band: {low: 0.8, high: 2.5, lines: 1000}
split: {by: scenario, sets: [0.4, 0.3, 0.3], validation: 0.2}
meshes:
  fine: {around: 64, along: 20}
  medium: {around: 56, along: 15}
  coarse: {around: 48, along: 10}
solver: reanalysis
spot_check: {scenarios: 1, lines: 3}
ranking: {fractions: [0.2, 0.3], folds: 2, forest_trees: 10, boosting_rounds: 2}
search: {pool: 100, population: 30, generations: 20}
network: {max_epochs: 25}
robust: {records: 20, conditions: [disturbed]}
evaluation: {snr_db: [40, 30, 20, 10], repeats: 5}
