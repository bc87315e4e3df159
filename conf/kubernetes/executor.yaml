# The executors' pod template, which scripts/submit uses unless you set
# spark.kubernetes.executor.podTemplateFile. In your own, keep the variable.
apiVersion: v1
kind: Pod
spec:
  containers:
    - name: spark-kubernetes-executor
      env:
        # Without it a host is known only by its pod's address.
        - name: SPARK_EXECUTOR_ATTRIBUTE_NODE_NAME
          valueFrom:
            fieldRef:
              fieldPath: spec.nodeName
  topologySpreadConstraints:
    - topologyKey: kubernetes.io/hostname
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
      # Only this application's pods count. This needs Kubernetes 1.27.
      matchLabelKeys: [spark-app-selector]
      labelSelector:
        matchLabels:
          spark-role: executor
