image: example.com/web:1.0
# If this is empty, each render makes one up.
password: ""
