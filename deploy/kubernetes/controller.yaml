apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: saccade-state}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 2Gi}}
---
apiVersion: v1
kind: Service
metadata: {name: saccade}
spec:
  selector: {app.kubernetes.io/name: saccade}
  ports:
    - {name: http, port: 8750}
    - {name: agents, port: 8751}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: saccade}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector: {matchLabels: {app.kubernetes.io/name: saccade}}
  template:
    metadata: {labels: {app.kubernetes.io/name: saccade}}
    spec:
      serviceAccountName: saccade
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        # Makes the new claim saccade-state writable. The kubelet would also change the group and mode of every file on
        # any other claim that you add here, unless that is `persistentVolumeClaim: {claimName: NAME, readOnly: true}`.
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: saccade
          image: saccade
          imagePullPolicy: IfNotPresent
          command: [saccade]
          args: [fleet, controller, /settings/saccade.yaml]
          env:
            - {name: IMAGE, value: saccade}
            - {name: TMPDIR, value: /scratch}
            - {name: XDG_CACHE_HOME, value: /state/cache}
            - {name: SACCADE_TOKEN, valueFrom: {secretKeyRef: {name: saccade, key: token}}}
            - {name: SACCADE_FLEET_KEY, valueFrom: {secretKeyRef: {name: saccade, key: fleet-key}}}
          resources: {requests: {cpu: 200m, memory: 512Mi}}
          readinessProbe: {httpGet: {path: /healthz, port: 8750}, periodSeconds: 2}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: settings, mountPath: /settings, readOnly: true}
            - {name: state, mountPath: /state}
            - {name: scratch, mountPath: /scratch}
      volumes:
        - {name: settings, configMap: {name: saccade}}
        - {name: state, persistentVolumeClaim: {claimName: saccade-state}}
        - {name: scratch, emptyDir: {}}
