repo:
  namespace: papillon
  api: v2.0
