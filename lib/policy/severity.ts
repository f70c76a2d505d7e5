export const SEVERITIES = ['blocker', 'warning', 'info'] as const
export type Severity = (typeof SEVERITIES)[number]
