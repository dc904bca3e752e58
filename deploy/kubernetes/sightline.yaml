# Replicas of one set of worlds. First push the image, name it below, and make the secret:
#   kubectl create secret generic sightline-tokens --from-file=tokens
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sightline
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app.kubernetes.io/name: sightline}
  template:
    metadata:
      labels: {app.kubernetes.io/name: sightline}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9370"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 20
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: sightline}
      containers:
        - name: sightlined
          image: sightline:0.2.0
          # These follow the image's --listen and --metrics. Keep --threads equal to the CPU request.
          args:
            - --threads=2
            - --token-file=/etc/sightline/tokens
            - /usr/share/sightline/sample/sample.json
          ports:
            - {name: queries, containerPort: 7370}
            - {name: metrics, containerPort: 9370}
          # No CPU limit: throttling would stall a caller's tick. The daemon sizes its own limits
          # from the memory limit: of 1Gi, worlds get 384M, and instances and buffers 128M each.
          resources:
            requests: {cpu: "2", memory: 1Gi}
            limits: {memory: 1Gi}
          livenessProbe:
            httpGet: {path: /livez, port: metrics}
            periodSeconds: 10
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
          lifecycle:
            # Lets the Service stop sending new connections before SIGTERM.
            preStop:
              exec: {command: [sleep, "5"]}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tokens, mountPath: /etc/sightline, readOnly: true}
      volumes:
        - name: tokens
          secret: {secretName: sightline-tokens, defaultMode: 288} # 0440
---
apiVersion: v1
kind: Service
metadata:
  name: sightline
spec:
  selector: {app.kubernetes.io/name: sightline}
  ports:
    - {name: queries, port: 7370, targetPort: queries}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sightline
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: sightline}
