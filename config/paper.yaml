# The tank paper's study at its full size. docs/configuration.md lists every key.
kind: tank
structure: structures/laboratory_tank.yaml
seed: 42
fills: [0.25, 0.5, 0.75, 1]
losses: [0.3, 0.6]
band: {low: 0.8, high: 2.5, lines: 1000}
split: {by: scenario, sets: [0.4, 0.3, 0.3], validation: 0.2}
meshes:
  fine: {around: 144, along: 40, radial: 7}
  medium: {around: 120, along: 30, radial: 7}
  coarse: {around: 72, along: 20, radial: 7}
  coarser: {around: 48, along: 20, radial: 7}
solver: reanalysis
spot_check: {scenarios: 1, lines: 4}
ranking: {fractions: [0.2, 0.225, 0.25, 0.275, 0.3], folds: 10}
search: {pool: 100, population: 100, generations: 200}
search_grid:  # 16 of the paper's 288 settings; config/search_grid.yaml has them all
  population: [100]
  tournament: [2, 7]
  crossover_rate: [1]
  mutation_rate: [0.01, 0.1]
methods:
  method1: {selection: cart}
  method2: {selection: ranking}
  method3: {selection: search}
  no_constraint: {mesh: fine, attributes: [level]}
  coarser_mesh: {mesh: coarser, attributes: [level]}
  guided_population: {guidance: population, attributes: [level]}
  guided_mutation: {guidance: mutation, attributes: [level]}
  method1_transfer: {selection: cart, fills: [0.25, 0.75], attributes: [level]}
  method2_transfer: {selection: ranking, fills: [0.25, 0.75], attributes: [level]}
  method3_transfer: {selection: search, fills: [0.25, 0.75], attributes: [level]}
robust: {records: 200, conditions: [disturbed]}
published: true
evaluation: {snr_db: [40, 30, 20, 10], repeats: 50}
