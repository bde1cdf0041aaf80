# For a cluster: the paper's whole grid of 288 searches (Figure 8), in 72 jobs. It amends the paper study:
#   vibscan run config/paper.yaml config/search_grid.yaml --profile config/profiles/slurm
name: paper
search_grid:
  population: [100, 200, 500]
  tournament: [2, 3, 5, 7]
  crossover_rate: [0.7, 1]
  mutation_rate: [0.01, 0.05, 0.1]
