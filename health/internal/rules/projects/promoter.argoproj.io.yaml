# GitOps Promoter
version: 1
health:
- match: {groups: promoter.argoproj.io, kinds: ["*CommitStatus", "*ScmProvider", ChangeTransferPolicy, GitRepository, PromotionStrategy, PullRequest]}
  verdicts:
  - Degraded: {condition: Ready, is: False}
  - Progressing: {condition: Ready, isNot: True}
  - Progressing: {condition: Ready, exists: false}
# Their phase and state are what they report about a commit, not about themselves.
- match: {groups: promoter.argoproj.io, kinds: [CommitStatus, PullRequest]}
  verdicts:
  - Healthy: otherwise
- match: {groups: promoter.argoproj.io, kinds: ArgoCDCommitStatus}
  verdicts:
  - Degraded: {field: .status.applicationsSelected, exists: false}
    reason: NoApplications
    message: the selector matches no Application
- match: {groups: promoter.argoproj.io, kinds: ChangeTransferPolicy}
  verdicts:
  - Progressing:
      any:
      - {field: .status.active.dry.sha, exists: false}
      - {field: .status.proposed.dry.sha, exists: false}
      - {field: .status.active.dry.sha, differsFrom: .status.proposed.dry.sha}
    reason: Promoting
    message: the proposed commit is not active yet
- match: {groups: promoter.argoproj.io, kinds: PromotionStrategy}
  verdicts:
  - Degraded: {field: .status.environments, exists: false}
    reason: NoEnvironments
    message: there is no environment to promote to
  - Progressing:
      any:
      - {anyItem: .status.environments, where: {any: [{field: .active.dry.sha, exists: false}, {field: .proposed.dry.sha, exists: false}]}}
      - {field: '.status.environments[*].active.dry.sha', differsFrom: '.status.environments[*].proposed.dry.sha'}
    reason: Promoting
    message: not every environment runs the proposed commit yet
