# Apache Solr
version: 1
health:
- match: {groups: solr.apache.org, kinds: SolrCloud}
  verdicts:
  - Progressing: {field: .status, exists: false}
