# The tank paper's study at its full size. docs/study.md describes every setting.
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
solver: reanalysis
spot_check: {scenarios: 2, lines: 4}
ranking: {fractions: [0.2, 0.225, 0.25, 0.275, 0.3], folds: 10}
search: {pool: 100, population: 100, generations: 200}
evaluation: {snr_db: [40, 30, 20, 10], repeats: 50}
