tag: 1
debug: false
widget: false
