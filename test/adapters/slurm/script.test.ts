import { expect, test } from 'vitest'
import { boundingFlags } from '../../../src/adapters/slurm/script.js'

const flags = (header, cpuHours = 4) => boundingFlags(`#!/bin/sh\n${header}\nrun\n`, cpuHours)

test.each([
  ['', 1, 1, 240],
  ['#SBATCH -c 4 --time=9-0 --partition=gpu', 1, 4, 60],
  ['#SBATCH -n2\n\n# why\n#SBATCH --cpus-per-task 3 # each', 2, 3, 40],
  ['#SBATCH --nodes=2-4 --ntasks-per-node=2 -J "my --array job"', 8, 1, 30],
  ['#SBATCH -c 8\ncd x\n#SBATCH -c 1', 1, 8, 30],
  ['##SBATCH --exclusive\n#SBATCH -t 1:30', 1, 1, 2],
  ['#SBATCH -t 1:30:00', 1, 1, 90],
  ['#SBATCH -t 0-2:05', 1, 1, 125],
  ['#SBATCH -t 0', 1, 1, 240],
  ['#SBATCH --nice\n#SBATCH -c 4 --nice=5', 1, 4, 60],
])('%j is held to %i tasks of %i CPUs for %i minutes', (header, tasks, cpus, minutes) => {
  const bounds = [`--ntasks=${tasks}`, `--cpus-per-task=${cpus}`, `--time=${minutes}`]
  expect(flags(header)).toEqual([...bounds, '--no-requeue', '--ignore-pbs'])
})

test.each([
  '--array=1-9',
  '-a 1-9',
  '--arr=1-9',
  '--exclusive',
  'hetjob',
  '--cpus-per-gpu=8',
  '--wait',
  '--nice --array=1-9',
  '--comment="" --exclusive',
  '--comment=run\\#2 --array=1-9',
])('#SBATCH %s is refused', (option) => expect(flags(`#SBATCH ${option}`).refused).toMatch('cannot be bounded'))

test('a count that is no number is refused, and so is a limit that would round to none', () => {
  expect(flags('#SBATCH -c $N').refused).toBe('--cpus-per-task must be a whole number of 1 or more, not "$N"')
  expect(flags('#SBATCH -c 64', 1).refused).toMatch('less than a minute')
})
