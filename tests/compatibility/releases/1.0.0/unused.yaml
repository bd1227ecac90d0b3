# A graph that earns a warning, since nothing uses `spare`.
nodes: [{id: rest, clip: {name: idle}}, {id: spare, clip: {name: walk}}]
output: rest
