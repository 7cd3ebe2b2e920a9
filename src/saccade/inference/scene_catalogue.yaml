# Written by tools/train_scene_networks.sh.
- name: scene-10
  description: Answers three tasks on a fleet, with 10 layers
  licence: Apache-2.0
  source:
    hub: timm/resnet18.a1_in1k
    revision: 491b427b45c94c7fb0e78b5474cc919aff584bbf
    file: model.safetensors
    sha256: 80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612
    bytes: 46807446
    export: scene
  head: tasks
  tasks:
    people: {classes: [none, some], exits: {people_1: [0.650, 0.642], people_2: [0.660, 0.656], people_3: [0.694, 0.689]}}
    vehicles: {classes: [none, some], exits: {vehicles_1: [0.590, 0.592], vehicles_2: [0.688, 0.635], vehicles_3: [0.799, 0.755]}}
    busy: {classes: [empty, few, many], exits: {busy_1: [0.617, 0.610], busy_2: [0.601, 0.583], busy_3: [0.747, 0.747]}}
- name: scene-12
  description: Answers three tasks on a fleet, with 12 layers
  licence: Apache-2.0
  source:
    hub: timm/resnet18.a1_in1k
    revision: 491b427b45c94c7fb0e78b5474cc919aff584bbf
    file: model.safetensors
    sha256: 80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612
    bytes: 46807446
    export: scene
  head: tasks
  tasks:
    people: {classes: [none, some], exits: {people_1: [0.664, 0.660], people_2: [0.723, 0.713], people_3: [0.700, 0.705]}}
    vehicles: {classes: [none, some], exits: {vehicles_1: [0.596, 0.590], vehicles_2: [0.649, 0.627], vehicles_3: [0.830, 0.801]}}
    busy: {classes: [empty, few, many], exits: {busy_1: [0.597, 0.561], busy_2: [0.634, 0.606], busy_3: [0.727, 0.731]}}
- name: scene-14
  description: Answers three tasks on a fleet, with 14 layers
  licence: Apache-2.0
  source:
    hub: timm/resnet18.a1_in1k
    revision: 491b427b45c94c7fb0e78b5474cc919aff584bbf
    file: model.safetensors
    sha256: 80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612
    bytes: 46807446
    export: scene
  head: tasks
  tasks:
    people: {classes: [none, some], exits: {people_1: [0.691, 0.677], people_2: [0.742, 0.735], people_3: [0.743, 0.734]}}
    vehicles: {classes: [none, some], exits: {vehicles_1: [0.685, 0.681], vehicles_2: [0.727, 0.710], vehicles_3: [0.851, 0.843]}}
    busy: {classes: [empty, few, many], exits: {busy_1: [0.678, 0.667], busy_2: [0.694, 0.712], busy_3: [0.729, 0.732]}}
- name: scene-16
  description: Answers three tasks on a fleet, with 16 layers
  licence: Apache-2.0
  source:
    hub: timm/resnet18.a1_in1k
    revision: 491b427b45c94c7fb0e78b5474cc919aff584bbf
    file: model.safetensors
    sha256: 80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612
    bytes: 46807446
    export: scene
  head: tasks
  tasks:
    people: {classes: [none, some], exits: {people_1: [0.691, 0.677], people_2: [0.750, 0.737], people_3: [0.760, 0.751]}}
    vehicles: {classes: [none, some], exits: {vehicles_1: [0.685, 0.681], vehicles_2: [0.797, 0.807], vehicles_3: [0.878, 0.871]}}
    busy: {classes: [empty, few, many], exits: {busy_1: [0.678, 0.667], busy_2: [0.743, 0.802], busy_3: [0.794, 0.776]}}
- name: scene-18
  description: Answers three tasks on a fleet, with 18 layers
  licence: Apache-2.0
  source:
    hub: timm/resnet18.a1_in1k
    revision: 491b427b45c94c7fb0e78b5474cc919aff584bbf
    file: model.safetensors
    sha256: 80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612
    bytes: 46807446
    export: scene
  head: tasks
  tasks:
    people: {classes: [none, some], exits: {people_1: [0.691, 0.677], people_2: [0.750, 0.737], people_3: [0.775, 0.761]}}
    vehicles: {classes: [none, some], exits: {vehicles_1: [0.685, 0.681], vehicles_2: [0.797, 0.807], vehicles_3: [0.890, 0.889]}}
    busy: {classes: [empty, few, many], exits: {busy_1: [0.678, 0.667], busy_2: [0.743, 0.802], busy_3: [0.804, 0.779]}}
