# A reconstruction of the frame paper's building, whose table of sections is not available. Its size
# (8 × 4 × 9 m), 78 nodes, 34 members, 45 slab panels and 28 sensor nodes are the paper's.
# Node 243 is on floor 2, on grid line 4 of 6 along x and line 3 of 4 along y.
kind: frame
slab_divisions: 1
materials:
  concrete: {young: 3.0e10, poisson: 0.2, density: 2500, loss_factor: 0.04}
sections:
  column: {area: 0.075, iy: 5.625e-4, iz: 3.906e-4, torsion: 7.752e-4}  # 250 × 300 mm
  beam: {area: 0.06, iy: 4.500e-4, iz: 2.000e-4, torsion: 4.695e-4}  # 200 × 300 mm
  strut: {area: 0.01, iy: 8.333e-6, iz: 8.333e-6, torsion: 1.408e-5}  # 100 × 100 mm
nodes:
  11: [0, 0, 0]
  14: [0, 4, 0]
  31: [3.2, 0, 0]
  34: [3.2, 4, 0]
  61: [8, 0, 0]
  64: [8, 4, 0]
  111: [0, 0, 3]
  112: [0, 1.3, 3]
  113: [0, 2.7, 3]
  114: [0, 4, 3]
  121: [1.6, 0, 3]
  122: [1.6, 1.3, 3]
  123: [1.6, 2.7, 3]
  124: [1.6, 4, 3]
  131: [3.2, 0, 3]
  132: [3.2, 1.3, 3]
  133: [3.2, 2.7, 3]
  134: [3.2, 4, 3]
  141: [4.8, 0, 3]
  142: [4.8, 1.3, 3]
  143: [4.8, 2.7, 3]
  144: [4.8, 4, 3]
  151: [6.4, 0, 3]
  152: [6.4, 1.3, 3]
  153: [6.4, 2.7, 3]
  154: [6.4, 4, 3]
  161: [8, 0, 3]
  162: [8, 1.3, 3]
  163: [8, 2.7, 3]
  164: [8, 4, 3]
  211: [0, 0, 6]
  212: [0, 1.3, 6]
  213: [0, 2.7, 6]
  214: [0, 4, 6]
  221: [1.6, 0, 6]
  222: [1.6, 1.3, 6]
  223: [1.6, 2.7, 6]
  224: [1.6, 4, 6]
  231: [3.2, 0, 6]
  232: [3.2, 1.3, 6]
  233: [3.2, 2.7, 6]
  234: [3.2, 4, 6]
  241: [4.8, 0, 6]
  242: [4.8, 1.3, 6]
  243: [4.8, 2.7, 6]
  244: [4.8, 4, 6]
  251: [6.4, 0, 6]
  252: [6.4, 1.3, 6]
  253: [6.4, 2.7, 6]
  254: [6.4, 4, 6]
  261: [8, 0, 6]
  262: [8, 1.3, 6]
  263: [8, 2.7, 6]
  264: [8, 4, 6]
  311: [0, 0, 9]
  312: [0, 1.3, 9]
  313: [0, 2.7, 9]
  314: [0, 4, 9]
  321: [1.6, 0, 9]
  322: [1.6, 1.3, 9]
  323: [1.6, 2.7, 9]
  324: [1.6, 4, 9]
  331: [3.2, 0, 9]
  332: [3.2, 1.3, 9]
  333: [3.2, 2.7, 9]
  334: [3.2, 4, 9]
  341: [4.8, 0, 9]
  342: [4.8, 1.3, 9]
  343: [4.8, 2.7, 9]
  344: [4.8, 4, 9]
  351: [6.4, 0, 9]
  352: [6.4, 1.3, 9]
  353: [6.4, 2.7, 9]
  354: [6.4, 4, 9]
  361: [8, 0, 9]
  362: [8, 1.3, 9]
  363: [8, 2.7, 9]
  364: [8, 4, 9]
members:
  C1: {nodes: [11, 111], section: column, material: concrete}
  C2: {nodes: [31, 131], section: column, material: concrete}
  C3: {nodes: [61, 161], section: column, material: concrete}
  C4: {nodes: [14, 114], section: column, material: concrete}
  C5: {nodes: [34, 134], section: column, material: concrete}
  C6: {nodes: [64, 164], section: column, material: concrete}
  C7: {nodes: [111, 211], section: column, material: concrete}
  C8: {nodes: [131, 231], section: column, material: concrete}
  C9: {nodes: [161, 261], section: column, material: concrete}
  C10: {nodes: [114, 214], section: column, material: concrete}
  C11: {nodes: [134, 234], section: column, material: concrete}
  C12: {nodes: [164, 264], section: column, material: concrete}
  C13: {nodes: [211, 311], section: column, material: concrete}
  C14: {nodes: [231, 331], section: column, material: concrete}
  C15: {nodes: [261, 361], section: column, material: concrete}
  C16: {nodes: [214, 314], section: column, material: concrete}
  C17: {nodes: [234, 334], section: column, material: concrete}
  C18: {nodes: [264, 364], section: column, material: concrete}
  B1: {nodes: [111, 161], section: beam, material: concrete}
  B2: {nodes: [114, 164], section: beam, material: concrete}
  B3: {nodes: [111, 114], section: beam, material: concrete}
  B4: {nodes: [131, 134], section: beam, material: concrete}
  B5: {nodes: [161, 164], section: beam, material: concrete}
  B6: {nodes: [211, 261], section: beam, material: concrete}
  B7: {nodes: [214, 264], section: beam, material: concrete}
  B8: {nodes: [211, 214], section: beam, material: concrete}
  B9: {nodes: [231, 234], section: beam, material: concrete}
  B10: {nodes: [261, 264], section: beam, material: concrete}
  B11: {nodes: [311, 361], section: beam, material: concrete}
  B12: {nodes: [314, 364], section: beam, material: concrete}
  B13: {nodes: [311, 314], section: beam, material: concrete}
  B14: {nodes: [331, 334], section: beam, material: concrete}
  B15: {nodes: [361, 364], section: beam, material: concrete}
  D1: {nodes: [61, 164], section: strut, material: concrete}
slabs:
  S1: {nodes: [111, 121, 122, 112], thickness: 0.12, material: concrete}
  S2: {nodes: [112, 122, 123, 113], thickness: 0.12, material: concrete}
  S3: {nodes: [113, 123, 124, 114], thickness: 0.12, material: concrete}
  S4: {nodes: [121, 131, 132, 122], thickness: 0.12, material: concrete}
  S5: {nodes: [122, 132, 133, 123], thickness: 0.12, material: concrete}
  S6: {nodes: [123, 133, 134, 124], thickness: 0.12, material: concrete}
  S7: {nodes: [131, 141, 142, 132], thickness: 0.12, material: concrete}
  S8: {nodes: [132, 142, 143, 133], thickness: 0.12, material: concrete}
  S9: {nodes: [133, 143, 144, 134], thickness: 0.12, material: concrete}
  S10: {nodes: [141, 151, 152, 142], thickness: 0.12, material: concrete}
  S11: {nodes: [142, 152, 153, 143], thickness: 0.12, material: concrete}
  S12: {nodes: [143, 153, 154, 144], thickness: 0.12, material: concrete}
  S13: {nodes: [151, 161, 162, 152], thickness: 0.12, material: concrete}
  S14: {nodes: [152, 162, 163, 153], thickness: 0.12, material: concrete}
  S15: {nodes: [153, 163, 164, 154], thickness: 0.12, material: concrete}
  S16: {nodes: [211, 221, 222, 212], thickness: 0.12, material: concrete}
  S17: {nodes: [212, 222, 223, 213], thickness: 0.12, material: concrete}
  S18: {nodes: [213, 223, 224, 214], thickness: 0.12, material: concrete}
  S19: {nodes: [221, 231, 232, 222], thickness: 0.12, material: concrete}
  S20: {nodes: [222, 232, 233, 223], thickness: 0.12, material: concrete}
  S21: {nodes: [223, 233, 234, 224], thickness: 0.12, material: concrete}
  S22: {nodes: [231, 241, 242, 232], thickness: 0.12, material: concrete}
  S23: {nodes: [232, 242, 243, 233], thickness: 0.12, material: concrete}
  S24: {nodes: [233, 243, 244, 234], thickness: 0.12, material: concrete}
  S25: {nodes: [241, 251, 252, 242], thickness: 0.12, material: concrete}
  S26: {nodes: [242, 252, 253, 243], thickness: 0.12, material: concrete}
  S27: {nodes: [243, 253, 254, 244], thickness: 0.12, material: concrete}
  S28: {nodes: [251, 261, 262, 252], thickness: 0.12, material: concrete}
  S29: {nodes: [252, 262, 263, 253], thickness: 0.12, material: concrete}
  S30: {nodes: [253, 263, 264, 254], thickness: 0.12, material: concrete}
  S31: {nodes: [311, 321, 322, 312], thickness: 0.12, material: concrete}
  S32: {nodes: [312, 322, 323, 313], thickness: 0.12, material: concrete}
  S33: {nodes: [313, 323, 324, 314], thickness: 0.12, material: concrete}
  S34: {nodes: [321, 331, 332, 322], thickness: 0.12, material: concrete}
  S35: {nodes: [322, 332, 333, 323], thickness: 0.12, material: concrete}
  S36: {nodes: [323, 333, 334, 324], thickness: 0.12, material: concrete}
  S37: {nodes: [331, 341, 342, 332], thickness: 0.12, material: concrete}
  S38: {nodes: [332, 342, 343, 333], thickness: 0.12, material: concrete}
  S39: {nodes: [333, 343, 344, 334], thickness: 0.12, material: concrete}
  S40: {nodes: [341, 351, 352, 342], thickness: 0.12, material: concrete}
  S41: {nodes: [342, 352, 353, 343], thickness: 0.12, material: concrete}
  S42: {nodes: [343, 353, 354, 344], thickness: 0.12, material: concrete}
  S43: {nodes: [351, 361, 362, 352], thickness: 0.12, material: concrete}
  S44: {nodes: [352, 362, 363, 353], thickness: 0.12, material: concrete}
  S45: {nodes: [353, 363, 364, 354], thickness: 0.12, material: concrete}
supports: {11: fixed, 31: fixed, 61: fixed, 14: fixed, 34: fixed, 64: fixed}
sensors:  # 28 nodes, each in three directions
  X111: {node: 111, direction: x}
  Y111: {node: 111, direction: y}
  Z111: {node: 111, direction: z}
  X131: {node: 131, direction: x}
  Y131: {node: 131, direction: y}
  Z131: {node: 131, direction: z}
  X161: {node: 161, direction: x}
  Y161: {node: 161, direction: y}
  Z161: {node: 161, direction: z}
  X114: {node: 114, direction: x}
  Y114: {node: 114, direction: y}
  Z114: {node: 114, direction: z}
  X134: {node: 134, direction: x}
  Y134: {node: 134, direction: y}
  Z134: {node: 134, direction: z}
  X164: {node: 164, direction: x}
  Y164: {node: 164, direction: y}
  Z164: {node: 164, direction: z}
  X121: {node: 121, direction: x}
  Y121: {node: 121, direction: y}
  Z121: {node: 121, direction: z}
  X154: {node: 154, direction: x}
  Y154: {node: 154, direction: y}
  Z154: {node: 154, direction: z}
  X142: {node: 142, direction: x}
  Y142: {node: 142, direction: y}
  Z142: {node: 142, direction: z}
  X211: {node: 211, direction: x}
  Y211: {node: 211, direction: y}
  Z211: {node: 211, direction: z}
  X231: {node: 231, direction: x}
  Y231: {node: 231, direction: y}
  Z231: {node: 231, direction: z}
  X261: {node: 261, direction: x}
  Y261: {node: 261, direction: y}
  Z261: {node: 261, direction: z}
  X214: {node: 214, direction: x}
  Y214: {node: 214, direction: y}
  Z214: {node: 214, direction: z}
  X234: {node: 234, direction: x}
  Y234: {node: 234, direction: y}
  Z234: {node: 234, direction: z}
  X264: {node: 264, direction: x}
  Y264: {node: 264, direction: y}
  Z264: {node: 264, direction: z}
  X221: {node: 221, direction: x}
  Y221: {node: 221, direction: y}
  Z221: {node: 221, direction: z}
  X254: {node: 254, direction: x}
  Y254: {node: 254, direction: y}
  Z254: {node: 254, direction: z}
  X242: {node: 242, direction: x}
  Y242: {node: 242, direction: y}
  Z242: {node: 242, direction: z}
  X311: {node: 311, direction: x}
  Y311: {node: 311, direction: y}
  Z311: {node: 311, direction: z}
  X331: {node: 331, direction: x}
  Y331: {node: 331, direction: y}
  Z331: {node: 331, direction: z}
  X361: {node: 361, direction: x}
  Y361: {node: 361, direction: y}
  Z361: {node: 361, direction: z}
  X314: {node: 314, direction: x}
  Y314: {node: 314, direction: y}
  Z314: {node: 314, direction: z}
  X334: {node: 334, direction: x}
  Y334: {node: 334, direction: y}
  Z334: {node: 334, direction: z}
  X364: {node: 364, direction: x}
  Y364: {node: 364, direction: y}
  Z364: {node: 364, direction: z}
  X321: {node: 321, direction: x}
  Y321: {node: 321, direction: y}
  Z321: {node: 321, direction: z}
  X354: {node: 354, direction: x}
  Y354: {node: 354, direction: y}
  Z354: {node: 354, direction: z}
  X342: {node: 342, direction: x}
  Y342: {node: 342, direction: y}
  Z342: {node: 342, direction: z}
  X351: {node: 351, direction: x}
  Y351: {node: 351, direction: y}
  Z351: {node: 351, direction: z}
