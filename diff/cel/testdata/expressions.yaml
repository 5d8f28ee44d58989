# Each expression is a rule on the value below. kube-apiserver 1.34.3 finds those
# under "hold" true, and fails to evaluate those under "faults".
schema:
  type: object
  properties:
    ratio: {type: number}
    port: {x-kubernetes-int-or-string: true}
    wait: {type: string, format: duration}
    day: {type: string, format: date}
    time: {type: string, format: date-time}
    data: {type: string, format: byte}
    text: {type: string, maxLength: 20}
    unset: {type: string, maxLength: 20}
    namespace: {type: string}
    a-b: {type: string}
    numbers: {type: array, maxItems: 9, items: {type: integer}}
    none: {type: array, maxItems: 9, items: {type: integer}}
    waits: {type: array, maxItems: 9, items: {type: string, format: duration}}
    words: {type: array, maxItems: 9, x-kubernetes-list-type: set, items: {type: string, maxLength: 9}}
    labels: {type: object, maxProperties: 9, additionalProperties: {type: string, maxLength: 9}}
    keyed:
      type: array
      maxItems: 9
      x-kubernetes-list-type: map
      x-kubernetes-list-map-keys: [k]
      items: {type: object, required: [k], properties: {k: {type: string, maxLength: 9}, wait: {type: string, format: duration}}}
    pair: {type: array, maxItems: 2, items: {type: object, properties: {wait: {type: string, format: duration}}}}
value:
  ratio: 2
  port: http
  wait: 1d
  day: '2026-01-02'
  time: '2026-01-02T03:04:05+01:00'
  data: YWI=
  text: a1 b22
  namespace: shop
  a-b: c
  numbers: [3, 1, 3]
  none: []
  waits: [1m, 30s]
  words: [b, a]
  labels: {a.b/c: d, __x__: z}
  keyed: [{k: a, wait: 1h}, {k: b}]
  pair: [{wait: 1h}, {wait: 60m}]
hold:
- self.ratio / 4.0 == 0.5 && self.ratio > 1
- type(self.port) == string && self.port != 80
- self.wait == duration('24h') && self.day < self.time && self.time.getHours() == 2 && self.data == b'ab'
- self.__namespace__ == 'shop' && self.namespace == 'shop' && self.a__dash__b == 'c'
- "!has(self.unset) && self.?unset.orValue('x') == 'x' && self.?text.hasValue()"
- self.labels['a.b/c'] == 'd' && '__x__' in self.labels && self.labels.all(k, size(k) == 5) && !self.labels[?'e'].hasValue()
- self.labels.all(k, v, size(v) == 1) && self.numbers.exists(i, n, i == 1 && n == 1)
- self.words == ['a', 'b'] && self.numbers != [1, 3, 3] && size(self.words + ['a', 'c']) == 3 && 'a' in self.words
- self.words.join('') == 'ba' && self.words.map(w, w + w) == ['bb', 'aa']
- size(self.keyed + self.keyed) == 2 && self.keyed == [self.keyed[1], self.keyed[0]] && self.keyed.exists_one(x, has(x.wait))
- self.pair[0] == self.pair[1] && self.keyed[0] != self.keyed[1] && self.keyed[1] in self.keyed
- self.numbers.sum() == 7 && self.none.sum() == 0 && self.waits.sum() == duration('90s') && self.numbers.min() == 1 && self.words.max() == 'b'
- "!self.numbers.isSorted() && [1, 1, 2].isSorted()"
- self.numbers.indexOf(3) == 0 && self.numbers.lastIndexOf(3) == 2 && self.numbers.indexOf(9) == -1 && self.text.indexOf('b') == 3
- sets.contains(self.words, ['a']) && sets.intersects(self.numbers, [1, 2]) && sets.equivalent(self.numbers, [1, 3])
- self.text.find('[0-9]+') == '1' && self.text.findAll('[0-9]+') == ['1', '22'] && self.text.findAll('[0-9]+', 1) == ['1'] && self.text.findAll('z') == []
- self.text.split(' ')[1].upperAscii() == 'B22' && self.text.matches('^a') && '%s:%d'.format([self.text, 1]) == 'a1 b22:1'
- isURL('/a') && !isURL('a/b') && url('https://[::1]:80/a b?k=1&k=2#f').getHostname() == '::1'
- url('https://h:80/a b').getEscapedPath() == '/a%20b' && url('https://h:80/').getPort() == '80' && url('https://h:80/').getHost() == 'h:80'
- url('s://h?k=1&k=2#f').getQuery()['k'] == ['1', '2'] && url('s://h').getScheme() == 's' && url('/a') == url('/a')
- isIP('::1') && !isIP('010.0.0.1') && !isIP('::ffff:1.2.3.4') && !isIP('fe80::1%eth0') && ip('::1').family() == 6 && string(ip('0::1')) == '::1'
- ip('127.0.0.1').isLoopback() && ip('::').isUnspecified() && ip('8.8.8.8').isGlobalUnicast() && ip('fe80::1').isLinkLocalUnicast() && ip('224.0.0.1').isLinkLocalMulticast()
- ip.isCanonical('::1') && !ip.isCanonical('0::1')
- isCIDR('10.0.0.1/8') && cidr('10.0.0.1/8').masked() == cidr('10.0.0.0/8') && cidr('10.0.0.1/8').ip() == ip('10.0.0.1') && cidr('::/9').prefixLength() == 9
- cidr('10.0.0.0/8').containsIP('10.1.1.1') && !cidr('10.0.0.0/8').containsIP(ip('::1')) && cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16') && !cidr('10.0.0.0/16').containsCIDR(cidr('10.0.0.0/8'))
- isQuantity('1Gi') && !isQuantity('1GB') && quantity('1k') == quantity('1000') && quantity('1Gi').isGreaterThan(quantity('1G')) && quantity('1m').isLessThan(quantity('1'))
- quantity('1k').add(1).sub(quantity('2')).asInteger() == 999 && !quantity('1m').isInteger() && quantity('500m').asApproximateFloat() == 0.5 && sign(quantity('-1')) == -1
- isSemver('1.2.3-a') && !isSemver('v1.2') && isSemver('v1.02', true) && semver('1.2.3-a').isLessThan(semver('1.2.3')) && semver('1.2.3').compareTo(semver('1.2.3+b')) == 0
- semver('v1.2', true).minor() == 2 && semver('1.2.3').major() + semver('1.2.3').patch() == 4
- "!format.dns1123Label().validate('a-b').hasValue() && format.dns1123Label().validate('a-').hasValue() && !format.dns1123LabelPrefix().validate('a-').hasValue()"
- format.named('uuid').value().validate('x').hasValue() && !format.named('other').hasValue() && !format.datetime().validate('2026-01-02T03:04:05Z').hasValue()
- self.unset == 'a' || true
faults:
- self.unset == 'a'
- self.labels['e'] == 'a'
- self.numbers[3] == 1
- self.numbers[0] / size(self.none) == 1
- self.numbers[0] % size(self.none) == 1
- self.none.min() == 0
- int(self.text) == 1
- duration(self.text) == self.wait
- timestamp(self.text) == self.time
- quantity(self.text).isInteger()
- url(self.text).getHost() == ''
- ip(self.text).family() == 4
- semver(self.text).major() == 1
- self.?unset.value() == 'a'
- self.text.substring(9) == ''
