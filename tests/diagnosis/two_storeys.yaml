# One bay of 6 m and two storeys of 3.5 m. Its columns are C1 and C2 below, and C3 and C4 above.
kind: frame
plane: xz
materials: {steel: {young: 2.1e11, density: 7850}}
sections: {post: {area: 7.81e-3, iy: 5.7e-5}, girder: {area: 5.38e-3, iy: 8.36e-5}}
nodes: {L0: [0, 0, 0], R0: [6, 0, 0], L1: [0, 0, 3.5], R1: [6, 0, 3.5], L2: [0, 0, 7], R2: [6, 0, 7]}
members:
  C1: {nodes: [L0, L1], section: post, material: steel}
  C2: {nodes: [R0, R1], section: post, material: steel}
  C3: {nodes: [L1, L2], section: post, material: steel}
  C4: {nodes: [R1, R2], section: post, material: steel}
  B1: {nodes: [L1, R1], section: girder, material: steel}
  B2: {nodes: [L2, R2], section: girder, material: steel}
supports: {L0: fixed, R0: fixed}
masses: {L1: 4000, R1: 4000, L2: 3000, R2: 3000}
sensors: {A1: {node: L1, direction: x}, A2: {node: L2, direction: x}, A3: {node: L2, direction: z}}
