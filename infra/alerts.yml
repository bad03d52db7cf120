# Prometheus alert rules, for a scrape job named "meldhall" that takes in every service.
groups:
  - name: meldhall
    rules:
      - alert: ServiceDown
        expr: up{job="meldhall"} == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: ServiceRestarting
        expr: changes(process_start_time_seconds{job="meldhall"}[10m]) > 3
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} keeps restarting. Read its log, and `meldhall dead-letters`."

      - alert: QueueSilent
        expr: meldhall_silent_queues > 0
        for: 30s
        labels: {severity: page}
        annotations:
          summary: "Play has stopped on {{ $value }} queues. /readyz on {{ $labels.instance }} names them."

      - alert: DatabaseOutOfReach
        expr: increase(meldhall_store_outages_total[1m]) > 0
        for: 90s
        labels: {severity: page}
        annotations:
          summary: "The {{ $labels.role }} at {{ $labels.instance }} cannot use the database. Its log says why."

      - alert: StreamsOverdue
        expr: max by (role) (meldhall_overdue_streams) > 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $value }} tables are waiting for the {{ $labels.role }}."

      - alert: StreamSetAside
        expr: increase(meldhall_streams_set_aside_total[5m]) > 0
        labels: {severity: page}
        annotations:
          summary: "A stored log cannot be replayed. The log of {{ $labels.instance }} names it."

      - alert: WorkerFaults
        expr: increase(meldhall_faults_total[5m]) > 0
        labels: {severity: ticket}
        annotations:
          summary: "The {{ $labels.role }} met a fault of its own. The log of {{ $labels.instance }} has the traceback."

      - alert: GatewayFaults
        expr: increase(meldhall_problems_total{status="500"}[5m]) > 0
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} has answered with status 500."

      - alert: DeadLetters
        expr: increase(meldhall_dead_letters_total[5m]) > 0
        labels: {severity: ticket}
        annotations:
          summary: "The {{ $labels.role }} was sent something that it cannot read. See `meldhall dead-letters`."

      - alert: OrdersExpiring
        expr: increase(meldhall_expired_orders_total[1m]) > 0
        for: 3m
        labels: {severity: page}
        annotations:
          summary: "Orders reach the {{ $labels.role }} over 10 seconds late: it is overloaded, or a clock is wrong."

      - alert: MovesSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(meldhall_move_seconds_bucket[5m]))) > 0.5
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "One move in a hundred takes over half a second."

      - alert: WritersInConflict
        expr: sum(rate(meldhall_conflicts_total{role="referee"}[5m])) > 0.2 * sum(rate(meldhall_entries_total{role="referee"}[5m]))
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "Referees keep losing to rival writers. Check that all services use the same broker."
