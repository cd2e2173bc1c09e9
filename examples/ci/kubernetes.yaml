# Four shards against an app in the cluster, and their merge. The image is built from the Dockerfile beside this file.
#
#   kubectl apply -f kubernetes.yaml
#   kubectl wait --for=condition=complete --timeout=1h job/sayso-shards
#   kubectl patch job/sayso-merge -p '{"spec":{"suspend":false}}'      # its result is the suite's
#
# Delete all three objects before the next run, so that no earlier shard is merged.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: sayso-results
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 2Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: sayso-shards
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 1
  template:
    spec:
      restartPolicy: Never
      # Time to run teardowns and write the reports.
      terminationGracePeriodSeconds: 60
      containers:
        - name: sayso
          image: acceptance-tests
          command: [sh, -c]
          # Indexes count from 0 and shards from 1. A fail or an inconclusive is the merge's to report, and is not retried.
          args:
            - |
              shard=$(expr "$JOB_COMPLETION_INDEX" + 1)
              sayso run --shard "$shard/4" --recording all --global-timeout 50m --output "/results/parts/$shard" &
              trap 'kill $!; wait; exit 143' TERM
              wait $!
              case $? in 0 | 1 | 3) exit 0 ;; *) exit 1 ;; esac
          env:
            - name: SAYSO_URL
              value: http://shop:3000
          envFrom:
            - secretRef:
                name: acceptance-secrets
                optional: true
          resources:
            requests: { cpu: "1", memory: 1Gi }
          volumeMounts:
            - { name: results, mountPath: /results }
      volumes:
        - name: results
          persistentVolumeClaim:
            claimName: sayso-results
---
apiVersion: batch/v1
kind: Job
metadata:
  name: sayso-merge
spec:
  suspend: true
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: sayso
          image: acceptance-tests
          command: [sayso, report, /results/parts, --reporter, "junit,html", --output, /results/merged]
          volumeMounts:
            - { name: results, mountPath: /results }
      volumes:
        - name: results
          persistentVolumeClaim:
            claimName: sayso-results
