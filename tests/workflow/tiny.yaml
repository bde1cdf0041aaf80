structure: tank.yaml
fills: [0.5, 1]
band: {lines: 60}
spot_check: {scenarios: 1, lines: 2}
ranking: {methods: [std, cart], fractions: [0.25], folds: 2}
search: {pool: 15, population: 6, generations: 3}
search_grid: {population: [4], tournament: [2, 3], crossover: [uniform], crossover_rate: [1], mutation_rate: [0.1]}
network: {layers: 1, neurons: 32, max_epochs: 40, learning_rate: 0.01}
evaluation: {snr_db: [30, -20], repeats: 3}
