namePrefix: prod-
configMapGenerator:
- name: settings
  literals: [level=info]
  options: {disableNameSuffixHash: true}
