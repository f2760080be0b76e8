-- Scenarios for previews and the questions before a fix.
local expect = require('expect')
local plugin = require('plugin')
local project = require('project')
local terminal = require('terminal')
local user = require('user')

local has, same = expect.has, expect.same
local scenario, linter_scenario = require('registry').on_shop, require('registry').on_linted_notes
local cart = 'shop/cart.py'

scenario('a preview shows the diff and changes nothing', function()
  plugin.install()
  user.go_to(cart, 'COR-001')
  same(user.complete('Fixwright pre'), { 'preview' })
  same(user.complete('Fixwright preview COR-001 '), { 'A', 'B' })
  user.will_pick('B: Raise')
  vim.cmd('Fixwright preview')
  user.wait_for('the diff', function()
    return user.text_of('fixwright://preview'):find('+    if not prices:', 1, true)
  end)
  same(vim.fn.expand('%'), cart)
  same({ vim.bo.modified, project.committed() }, { false, {} })
end)

linter_scenario('all of a rule is applied, and then the policy, each after one question', function()
  plugin.scan_notes()
  same(user.complete('Fixwright rule '), { 'W1', 'W2', 'W3', 'W4' })
  user.will_pick('Apply 12 safe')
  vim.cmd('Fixwright rule W1')
  user.wait_for_message('Fixed 12 findings in 12 commits')
  user.will_pick('Apply 1 safe')
  vim.cmd('Fixwright policy')
  user.wait_for_message('Fixed W2')
  has(project.read('notes.txt'), 'A color.\n\nIt is maybe good.\nIt is maybe cheap.\n\nThis is the line 1.')
  same({ #user.prompts, #project.committed(), project.git('status', '--porcelain') }, { 2, 13, '' })
end)

linter_scenario('a range is previewed as one diff, and applied after one question', function()
  plugin.scan_notes()
  vim.cmd('3,9Fixwright preview')
  user.wait_for_diff('+A color.')
  has(user.text_of('fixwright://preview'), '+This is the line 2.\n This is teh line 3.')
  vim.cmd('Fixwright all')
  user.wait_for('the question', function()
    return #user.prompts == 1
  end)
  vim.cmd('Fixwright plan W1')
  same(#vim.fn.getqflist(), 12)
  user.will_pick('Preview', 'Apply 2 safe')
  vim.cmd('1,2Fixwright apply')
  user.wait_for_message('Fixed 2 findings')
  same({ #user.prompts, #project.committed() }, { 3, 2 })
end)

linter_scenario('a withdrawn question is ignored, and does not hold up the next', function()
  plugin.scan_notes()
  local select, answer_late = vim.ui.select, nil
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.ui.select = function(items, _, choose)
    vim.ui.select = select
    answer_late = function()
      choose(items[1])
    end
  end
  vim.cmd('Fixwright rule W1')
  user.wait_for('the question', function()
    return answer_late
  end)
  user.will_pick('Apply 1 safe')
  vim.cmd('Fixwright rule W2')
  user.wait_for_message('Fixed W2')
  assert(answer_late)()
  user.wait_for_message('was withdrawn')
  same(#project.committed(), 1)
end)

scenario("a fixer's previewed change is the one that lands", function()
  plugin.install()
  user.go_to('NOTES', 'N-1')
  vim.cmd('Fixwright preview N-1 A')
  user.wait_for_diff('+run 1')
  user.will_pick('Commit')
  vim.cmd('Fixwright apply N-1 A')
  user.wait_for_message('Fixed N-1')
  same(project.git('show', 'HEAD:NOTES'), 'run 1\n')
end, {
  NOTES = 'bad\n',
  ['.fixwright/notes.json'] = vim.json.encode({
    { id = 'N-1', title = 'Bad', severity = 'high', location = { file = 'NOTES', line = 1 } },
  }),
  ['fixwright.toml'] = [=[
[[fixer]]
name = "counter"
command = 'echo >>"$HOME/runs"; echo "run $(wc -l <"$HOME/runs")" >NOTES'
]=],
})

linter_scenario('on a real screen, a question waits for the end of Insert mode, and lets its diff be read', function()
  local screen = terminal.start('notes.txt')
  screen.wait_for('Not scanned yet')
  screen.type(':Fixwright scan\r')
  screen.wait_for('Open findings')
  screen.type(':Fixwright rule W1\rA, ')
  user.wait_for('the server to ask', function()
    return vim.uv.fs_stat(vim.env.HOME .. '/asked')
  end)
  screen.type('1 more')
  screen.wait_for('a title, 1 more')
  same(screen.shows('Apply 12 safe'), false)
  screen.type('\27')
  screen.pick('Preview')
  screen.pick('Read the diff first')
  screen.wait_for('+This is the line 1.')
  screen.wait_until_gone('Apply 12 safe')
  screen.type('q')
  screen.pick('Apply 12 safe')
  screen.wait_for('Fixed 12 findings')
  same(#project.committed(), 12)
end)
