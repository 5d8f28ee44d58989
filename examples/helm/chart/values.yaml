tag: 1.4.0
debug: true
