# A graph that is refused, since walker.gltf has no such clip.
nodes: {id: rest, clip: {name: absent}}
output: rest
