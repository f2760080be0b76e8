-- Scenarios for a pull request's review, which a fake `gh` serves.
local project = require('project')
local user = require('user')

local function load_fix_and_unload()
  project.git('update-ref', 'refs/forge/head', 'HEAD')
  vim.fn.mkdir('.git/forge')
  project.write('.git/forge/Threads.json', project.read(project.checkout .. '/tests/editors/threads.json'))
  vim.env.PATH = project.checkout .. '/tests/support/bin:' .. vim.env.PATH
  vim.opt.runtimepath:prepend(project.checkout)
  require('fixwright').setup({ server = vim.env.FIXWRIGHT })
  vim.cmd.runtime('plugin/fixwright.lua')
  vim.cmd.edit('prices.py')

  project.write('.git/forge/Repository.sh', 'exit 4')
  vim.cmd('Fixwright pr 7')
  user.wait_for_message('gh auth login')
  os.remove('.git/forge/Repository.sh')

  vim.cmd('Fixwright pr 7')
  user.wait_for_message('Pull request 7 has 2 unresolved threads')
  user.go_to('prices.py', 'PR7-101')
  user.code_action('A: Take the suggestion of lead')
  user.wait_for_message('Fixed PR7-101')
  assert(vim.deep_equal(project.committed(), { 'PR7-101' }))
  assert(user.text_of():find('def total(prices):\n    return sum(prices)\n\n', 1, true))

  assert(user.diagnostic('PR7-102'))
  vim.cmd('Fixwright pr off')
  user.wait_for('the threads to go', function()
    return #vim.diagnostic.get(0) == 0
  end)
end

require('registry').add(
  "a pull request's threads are loaded, fixed and unloaded",
  'tests/editors/reviewed',
  load_fix_and_unload
)
