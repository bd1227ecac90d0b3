assets: hero.glb
graph: {nodes: {id: a, clip: {name: c0}}, output: a}
graphs: {name: other, graph: hero.yaml}
